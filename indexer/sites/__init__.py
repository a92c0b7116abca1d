"""Link profiles: how each site generator turns paths into URLs and headings into anchors."""
