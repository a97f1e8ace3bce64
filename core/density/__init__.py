"""Density estimation by leave-p-out: chapters 3, 4 and 6 of the thesis."""
