"""Steps 1 and 2 of the thesis: the best partition for each number of segments, and the choice among them."""
