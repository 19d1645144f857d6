"""Each exact-cover solver behind the same calls, which all start from a plain `Cover`."""

import fastpoly as fp


def _uses(cover, item):
    return cover.copies if isinstance(item, int) else 1


class Fastpoly:
    name = "fastpoly"

    def build(self, cover):
        options, primary = cover.options, cover.primary
        if cover.colored:
            options = [[fp.Colored(*t) if isinstance(t, tuple) else t for t in option] for option in options]
        if cover.copies > 1:
            primary = {item: _uses(cover, item) for item in primary}
        return fp.ExactCover(options, primary=primary, secondary=cover.secondary)

    def solutions(self, cover):
        return self.build(cover).solutions()

    def count(self, cover):
        return self.build(cover).count()


class Miniexact:
    name = "miniexact"

    def build(self, cover):
        import miniexact

        if cover.copies > 1:
            solver = miniexact.miniexacts_m()
            number = {x: solver.primary(f"p{n}", *[_uses(cover, x)] * 2) for n, x in enumerate(cover.primary)}
        else:
            solver = miniexact.miniexacts_c() if cover.colored else miniexact.miniexacts_x()
            number = {item: solver.primary(f"p{n}") for n, item in enumerate(cover.primary)}
        number.update({item: solver.secondary(f"s{n}") for n, item in enumerate(cover.secondary)})
        if not cover.colored:
            for option in cover.options:
                solver.add([number[item] for item in option])
            return solver
        colors = {t[1] for option in cover.options for t in option if isinstance(t, tuple)}
        colors = {color: solver.color(color) for color in sorted(colors)}
        for option in cover.options:
            for term in option:
                solver.add(
                    *((number[term[0]], colors[term[1]]) if isinstance(term, tuple) else (number[term],))
                )
            solver.add(0)
        return solver

    def solutions(self, cover):
        solver = self.build(cover)
        while solver.solve() == 10:
            yield solver.selected_options()

    def count(self, cover):
        solver, found = self.build(cover), 0
        while solver.solve() == 10:
            found += 1
        return found


class Xcover:
    name = "xcover"

    def solutions(self, cover):
        import xcover

        options = cover.options
        if cover.colored:
            options = [[":".join(t) if isinstance(t, tuple) else t for t in option] for option in options]
        return xcover.covers(options, cover.primary, cover.secondary, colored=cover.colored)

    def count(self, cover):
        return sum(1 for _ in self.solutions(cover))
