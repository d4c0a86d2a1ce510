"""The page's controls, and the component that hosts the viewer."""
