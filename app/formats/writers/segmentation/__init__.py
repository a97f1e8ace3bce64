"""A segmentation in the formats that other tools read."""
