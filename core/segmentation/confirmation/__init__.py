"""Step 3: which breakpoints stand out from a real array, and where they lie."""
