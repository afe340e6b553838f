"""`ferry topology`. Run as: python3 topology.py PATH/TO/ferry PATH/TO/STRICT-DRIVER hwloc|sysfs"""

import json
import os
import sys
from pathlib import Path

from harness import Skip, ferry, run_cases

STRICT_DRIVER = Path(sys.argv[2]).resolve()
SWITCH = ["pci0000:00", "0000:00:01.0", "0000:10:00.0"]

# For the strict driver's cards: two behind one switch, one beside the switch, and one on the other socket.
CARDS: dict[str, dict] = {
    "0000:01:00.0": {"bridges": [*SWITCH, "0000:11:00.0"], "node": 0, "link": ("32.0 GT/s PCIe", 16, 63.02)},
    "0000:02:00.0": {"bridges": [*SWITCH, "0000:11:01.0"], "node": 0, "link": ("16.0 GT/s PCIe", 8, 15.75)},
    "0000:03:00.0": {"bridges": ["pci0000:00", "0000:00:02.0"], "node": 0, "link": ("2.5 GT/s PCIe", 4, 1)},
    "0000:04:00.0": {"bridges": ["pci0000:80", "0000:80:01.0"], "node": 1, "link": ("Unknown", 255, None)},
}


def on_cards(cards, **variables):
    if not os.path.exists(os.environ.get("STRICT_ICD_POCL", "/etc/OpenCL/vendors/pocl.icd")):
        raise Skip("the strict driver needs pocl")
    inherited = {k: v for k, v in os.environ.items() if k != "OCL_ICD_FILENAMES"}
    return {**inherited, "OCL_ICD_VENDORS": f"{STRICT_DRIVER.parent}/", "STRICT_ICD_DEVICES": cards, **variables}


def write_sysfs():
    links = Path("sys/bus/pci/devices")
    links.mkdir(parents=True)
    for address, card in CARDS.items():
        folder = Path("sys/devices", *card["bridges"], address)
        folder.mkdir(parents=True)
        (folder / "numa_node").write_text(f"{card['node']}\n")
        (folder / "current_link_speed").write_text(f"{card['link'][0]}\n")
        (folder / "current_link_width").write_text(f"{card['link'][1]}\n")
        (links / address).symlink_to(folder.resolve())


def pci_objects(above, node):
    """hwloc's XML for all that lies below these bridges."""
    depth = len(above)
    paths = [[*card["bridges"], address] for address, card in CARDS.items() if card["node"] == node]
    objects = ""
    for name in sorted({path[depth] for path in paths if path[:depth] == above}):
        if name in CARDS:
            speed = CARDS[name]["link"][2] or 0
            objects += f'<object type="PCIDev" pci_busid="{name}" pci_link_speed="{speed}"/>'
        elif depth == 0:
            objects += f'<object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[{name[-2:]}-ff]">'
        else:
            objects += f'<object type="Bridge" bridge_type="1-1" depth="{depth}" bridge_pci="0000:[01-ff]" pci_busid="{name}">'
        if name not in CARDS:
            objects += pci_objects([*above, name], node) + "</object>"
    return objects


def write_hwloc_xml():
    def sets(mask):
        return " ".join(f'{name}="{mask:#x}"' for name in ["cpuset", "complete_cpuset", "nodeset", "complete_nodeset"])

    sockets = "".join(
        f'<object type="Package" os_index="{node}" {sets(1 << node)}>'
        f'<object type="NUMANode" os_index="{node}" {sets(1 << node)} local_memory="{4 << 30}"/>'
        f'<object type="PU" os_index="{node}" {sets(1 << node)}/>{pci_objects([], node)}</object>'
        for node in (0, 1)
    )
    Path("machine.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE topology SYSTEM "hwloc2.dtd">\n<topology version="2.0">\n'
        f'<object type="Machine" os_index="0" {sets(3)}>{sockets}</object>\n</topology>\n'
    )


def check_machine(source, **variables):
    environment = on_cards("+".join(["discrete"] * 5), FERRY_SYSFS="sys", **variables)
    report = json.loads(ferry("topology", "--json", "--no-measure", env=environment))
    assert report["copies"] == []
    *listed, unlisted = report["devices"]
    assert [device["pci_address"] for device in listed] == list(CARDS)
    for device, card in zip(listed, CARDS.values()):
        found = (device["source"], device["bridges"], device["numa_node"], device["link_gb_per_s"])
        assert found == (source, card["bridges"], card["node"], card["link"][2]), found
    assert listed[0]["common_bridges"][1:] == ["0000:10:00.0", "pci0000:00", None, None]
    assert (unlisted["source"], unlisted["numa_node"], unlisted["bridges"]) == (None, None, [])

    text = ferry("topology", "--no-measure", env=environment)
    assert f"PCI 0000:01:00.0, link 63.0 GB/s, NUMA node 0 (from {source})" in text, text
    assert "to 1: through bridge 0000:10:00.0" in text and "to 3: no common bridge" in text, text


def test_sysfs_places_the_cards_that_hwloc_does_not_know():
    write_sysfs()
    check_machine("sysfs", HWLOC_SYNTHETIC="numa:1(memory=4GB) pu:2")


def test_hwloc_places_the_cards():
    if sys.argv[3] != "hwloc":
        raise Skip("built without hwloc")
    write_hwloc_xml()
    check_machine("hwloc", HWLOC_XMLFILE="machine.xml")


def test_every_pair_is_measured_with_its_route():
    environment = on_cards("amd+amd+intel", FERRY_MEMORY_LIMIT="16M", FERRY_DISCRETE="0", FERRY_CHECK="0")
    for options, between_cards in [("", "peer-direct"), ("--shared-context", "peer-migrated")]:
        copies = json.loads(ferry("topology", "--json", *options.split(), env=environment))["copies"]
        routes = {(copy["from"], copy["to"]): copy["route"] for copy in copies}
        assert len(routes) == 5 * 5 - 2 * 2
        assert all(copy["gb_per_s"] > 0 and copy["latency_us"] > 0 and copy["bytes"] == 4 << 20 for copy in copies)
        expected = {"host": "staged", "pinned": "direct", "0": "on-device", "1": between_cards, "2": "peer-mapped"}
        assert {end: routes["0", end] for end in expected} == expected == {end: routes[end, "0"] for end in expected}


def test_the_matrices_are_printed_for_this_machine():
    text = ferry("topology", env={**os.environ, "FERRY_MEMORY_LIMIT": "8M"})
    assert "for copies of 2 MiB" in text and "on-device" in text and text.count("from \\ to") == 3, text


def test_a_failure_prints_no_figures():
    assert ferry("topology", code=1, says=["was lost"], env=on_cards("discrete", STRICT_ICD_LOSE_AT_COMMAND="9")) == ""
    ferry("topology", "gpu", code=2, says=["'gpu'"])


run_cases(globals())
