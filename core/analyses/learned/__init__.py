"""What is said about a model that was trained."""
