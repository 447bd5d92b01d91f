"""Small access logs for tests."""


def line(client="192.0.2.1", second=0, path="/", size=100, zone="+0000"):
    clock = f"{10 + second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}"
    return f'{client} - - [05/Mar/2024:{clock} {zone}] "GET {path} HTTP/1.1" 200 {size}\n'


def lines(start, stop):
    """Line n has the path /n."""
    return "".join(line(f"c{n % 7}", n % 40000, f"/{n}") for n in range(start, stop))


def paths(start, stop):
    return [(f"/{n}",) for n in range(start, stop)]
