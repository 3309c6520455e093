from django.contrib.auth.models import User

from classifier.labels import set_site_label


def test_deleting_a_user_closes_the_login_and_keeps_the_name_on_their_work(
    admin_client, curator, tagged_site
):
    author, idle = User.objects.get(username="curator"), User.objects.create(username="idle")
    label = set_site_label(tagged_site("fjord").pk, {"is_operator": True}, author)
    chosen = {"action": "delete_selected", "_selected_action": [author.pk, idle.pk], "post": "yes"}
    admin_client.post("/admin/auth/user/", chosen)
    label.refresh_from_db()
    assert (label.author.username, label.author.is_active) == ("curator", False)
    assert not User.objects.filter(username="idle").exists()
    assert curator.get("/admin/").status_code == 302
