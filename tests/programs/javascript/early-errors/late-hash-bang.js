/* A comment may not come before it. */#! node // error: early-error
