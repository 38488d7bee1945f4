"""The steps of the job that writes a claim ledger."""
