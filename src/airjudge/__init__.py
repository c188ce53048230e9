"""Score RAG answers with open-weight judge models that run in your own process."""
