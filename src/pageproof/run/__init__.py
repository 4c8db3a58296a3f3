"""Run each page in a process of its own, and keep the results between builds."""
