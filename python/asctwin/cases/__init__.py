"""`asctwin test`: case lists, their inputs and goldens, and the verdicts."""
