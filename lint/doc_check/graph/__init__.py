"""The link graph: how documents relate, which ones nothing uses, and which ones are superseded."""
