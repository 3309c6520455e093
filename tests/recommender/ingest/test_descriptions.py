import pytest
from django.core.management import CommandError

from recommender.ingest.imports import import_bookings
from recommender.models import Destination, HotelCluster
from recommender.serve.jobs import read_imports
from tests.recommender.logs import SHORT, command, ignore

pytestmark = pytest.mark.django_db


def test_files_add_to_each_other(write):
    command("import_destinations", write("srch_destination_id;Name;Lat;Lng", "7;Bergen;60,39;5,32"))
    command("import_destinations", write("srch_destination_id,name,d1,d2", "7,,-2.5,1"))
    found = Destination.objects.get()
    assert (found.name, found.latitude, found.longitude) == ("Bergen", 60.39, 5.32)
    import_bookings(write(SHORT, "7,a"))
    [features] = read_imports(ignore)[1].data.destination_features.values()
    assert list(features) == [-2.5, 1]


def test_features_go_by_their_names(write):
    files = [("d1,d2", "1,-1.5,-2.5"), ("d2,d1", "2,-2.5,-1.5"), ("d2,d10,d1", "3,-2.5,9,-1.5")]
    files += [("d2", "4,-2.5"), ("d1", "4,-1.5"), ("d3,d4", "5,1,2")]
    for names, row in files:
        command("import_destinations", write(f"srch_destination_id,{names}", row))
    import_bookings(write(SHORT, "1,a"))
    features = read_imports(ignore)[1].data.destination_features
    assert [list(x) for x in features.values()] == [[-1.5, -2.5]] * 4


def test_hotels_in_one_cell_or_one_to_a_row(write):
    path = write("group,name,hotels", "1,Harbour,Ada | Bo", "1,,Cy", "1,,Ada")
    command("import_clusters", path, "--column", "hotel_cluster=group")
    assert HotelCluster.objects.values_list("name", "hotels").get() == ("Harbour", "Ada\nBo\nCy")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2,B,95,5", "latitude '95' is not between"),
        ("2,B,60,", "only one of"),
        (",B,1,1", "neither"),
    ],
)
def test_a_broken_row_stops_the_file(write, row, message):
    path = write("srch_destination_id,name,latitude,longitude", "1,A,1,1", row)
    with pytest.raises(CommandError, match=f"line 3: .*{message}"):
        command("import_destinations", path)
    assert not Destination.objects.exists()
