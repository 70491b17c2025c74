"""The families that torch trains. Import these only inside a job: torch is slow to load."""
