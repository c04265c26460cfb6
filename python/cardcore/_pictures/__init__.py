"""Pictures of the table, as SVG: `scene` says what is on it, and `layout` where that goes."""

from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._pictures.layout import lay_out
from cardcore._pictures.rendering import render
from cardcore._pictures.scene import scene_of_state, scene_of_view


def draw(table: State | View) -> str:
    scene = scene_of_view(table) if isinstance(table, View) else scene_of_state(table.clone())
    picture = lay_out(scene)
    return render("picture.svg.jinja", picture=picture, faces=picture.faces())
