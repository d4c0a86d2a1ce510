"""One module per lesson. Each defines `STEPS`, which maps step ids to steps, in order."""
