"""The compiled loops with which learned models predict. None needs torch or scikit-learn."""
