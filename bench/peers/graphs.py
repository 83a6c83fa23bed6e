"""A preferential-attachment tree from a graph library's own generator.

    graphs.py igraph DRAWS     graphs.py networkx DRAWS

Prints the seconds that the generator took, then the share of leaves and 0 for its spread.
"""

import sys
import time


def with_igraph(nodes: int) -> tuple[float, list[int]]:
    import igraph

    start = time.perf_counter()
    # The bag is its fastest method. It weighs in-degree + 1, which is the degree of every node but the first.
    tree = igraph.Graph.Barabasi(nodes, 1, directed=True, implementation="bag")
    return time.perf_counter() - start, tree.degree()


def with_networkx(nodes: int) -> tuple[float, list[int]]:
    import networkx

    start = time.perf_counter()
    tree = networkx.barabasi_albert_graph(nodes, 1, seed=1)
    return time.perf_counter() - start, [degree for _, degree in tree.degree()]


def main() -> None:
    generate = {"igraph": with_igraph, "networkx": with_networkx}[sys.argv[1]]
    seconds, degrees = generate(int(sys.argv[2]) + 2)
    print(f"{seconds:.6f} {degrees.count(1) / len(degrees):.9f} 0")


if __name__ == "__main__":
    main()
