"""The lessons: their text, their steps and the figures that the steps draw."""
