"""The library's views, one module and one template each, in the order of their tabs."""

from doc2dial.ui.views import activity, document_list, facts, people, review_tables, search, unanswered

VIEWS = tuple(module.VIEW for module in (document_list, search, facts, review_tables, unanswered, people, activity))
