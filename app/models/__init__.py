"""What every layer shares: inputs, options, results and jobs. Importing them loads neither numpy nor polars."""
