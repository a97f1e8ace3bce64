"""From the caller's rows to sorted sites, weighted by their precision and with outliers clipped."""
