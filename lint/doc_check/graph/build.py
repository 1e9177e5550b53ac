"""From a project's documents to their graph."""

from doc_check.graph.links import Links
from doc_check.graph.model import Edge, Graph, Node
from doc_check.graph.orphans import orphan_reasons
from doc_check.graph.succession import Succession
from doc_check.markdown.document import Document
from doc_check.project.project import Project


def build_graph(project: Project, documents: list[Document]) -> Graph:
    links, succession = Links(project), Succession(project)
    files = {document.path for document in documents}
    edges = set()
    for document in documents:
        for link in links.of(document):
            if link.target in files:
                edges.add(Edge(link.source, link.target, link.kind, link.relation))
    orphans = orphan_reasons(project, links, files - {end for edge in edges for end in (edge.source, edge.target)})
    at_launch = {file.document.path for file in project.loader.context().files}
    nodes = [
        Node(
            document.path,
            _title(document),
            launch=document.path in at_launch,
            superseded=succession.is_superseded(document.path),
            orphan=document.path in orphans,
            reason=orphans.get(document.path, ""),
        )
        for document in documents
    ]
    return Graph(sorted(nodes), sorted(edges))


def _title(document: Document) -> str:
    """A later or lower heading names a section, and so is body text."""
    field = document.frontmatter.field("title") if document.frontmatter else None
    titles = [value.text for value in field.values] if field else []
    titles += [heading.title for heading in document.headings[:1] if heading.block.level == 1]
    return " ".join(titles[0].split()) if titles else ""
