"""The thesis's simulations, run again beside its published figures."""
