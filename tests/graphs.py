"""Small discussions for the tests of patterns."""

from argatlas.model import Layer, Link, LinkType, Node, Role


def discussion(posts, name="d", title=None):
    """A layer from `id:Label>parent>parent` words, where the label and the parents are optional."""
    layer = Layer(name, "discussion", "posts", properties={"title": title} if title else {})
    for word in posts.split():
        post, *parents = word.split(">")
        post_id, _, label = post.partition(":")
        properties = {"label": label} if label else {}
        layer.nodes.append(Node(post_id, "post", Role.POST, post_id, properties))
        layer.links += [Link(post_id, parent, LinkType.REPLIES_TO) for parent in parents]
    return layer


def replies(layer):
    return [(link.source, link.target) for link in layer.links]


def labels(layer):
    return {node.id: node.properties.get("label") for node in layer.nodes}
