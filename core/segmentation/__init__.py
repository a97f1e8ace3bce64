"""Copy-number segmentation: chapter 7 of the thesis, then confirmation and calling."""
