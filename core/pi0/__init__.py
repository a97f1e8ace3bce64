"""The proportion of true null hypotheses, and false discovery rates: chapter 5 of the thesis."""
