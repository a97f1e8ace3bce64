"""The speed and accuracy of segmentation, on simulated and real arrays."""
