"""The families that scikit-learn grows. They are kept, and predict, as plain arrays."""
