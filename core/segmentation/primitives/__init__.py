"""What every stage uses: running sums, the model of waves, evidence, pruning and screening."""
