"""Meshes for scenes."""


def box_obj(x: float, y: float, z: float) -> str:
    """A closed box that reaches this far to each side of the origin."""
    corners = [f"v {i * x} {j * y} {k * z}\n" for i in (-1, 1) for j in (-1, 1) for k in (-1, 1)]
    faces = ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")
    return "".join(corners + [f"f {face}\n" for face in faces])
