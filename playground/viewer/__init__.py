"""The main plot with its sliders, charts and readouts, independent of its host."""
