"""Each card frames a panel, feeds it snapshots and turns its gestures into changes."""
