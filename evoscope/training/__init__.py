"""The one iteration loop: batches, the champion, stopping and frames."""
