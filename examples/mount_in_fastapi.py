"""Serves the documentation under /help of an existing app: uvicorn examples.mount_in_fastapi:app"""

from fastapi import FastAPI

from search import create_app

app = FastAPI()


@app.get("/projects")
def list_projects() -> list[str]:
    return ["harbour", "lighthouse"]


# MCP is then at /help/mcp, the routes under /help/v1/ and the playground at /help/.
app.mount("/help", create_app(".docbudget", allowed_hosts=["api.example.com"]))
