"""SHAP values: the routes to them, and the findings that show them."""
