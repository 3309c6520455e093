from ninja import NinjaAPI

from catalog.api import listings, searching, stays, submitting

api = NinjaAPI(
    title="Tourscout API",
    version="1",
    description="Everything that the directory shows, as JSON. Reading needs no token.",
    urls_namespace="catalog:api-v1",
    docs_url=None,  # reference.py has a page that needs no script
)
for module in (searching, listings, stays, submitting):
    api.add_router("", module.router)
