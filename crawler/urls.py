from ada_url import join_url
def resolve(base, href, keep_as_written=False):
    try:
        url = join_url(base, href)
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None
