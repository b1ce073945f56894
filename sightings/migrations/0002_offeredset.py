from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("sightings", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="OfferedSet",
            fields=[("slug", models.SlugField(primary_key=True, serialize=False))],
            options={"default_permissions": ()},
        ),
    ]
