from django.db import migrations, models

# Each transaction adds a row of its own, since one shared counter would make writers queue.
NOTE_A_CHANGE = """
    CREATE OR REPLACE FUNCTION note_guide_change() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        IF current_setting('birdsnap.guide_changed', true) IS DISTINCT FROM 'yes' THEN
            PERFORM set_config('birdsnap.guide_changed', 'yes', true);
            DELETE FROM birdsnap_guidechange
                WHERE id IN (SELECT id FROM birdsnap_guidechange FOR UPDATE SKIP LOCKED);
            INSERT INTO birdsnap_guidechange VALUES (gen_random_uuid());
        END IF;
        RETURN NULL;
    END $$
"""


class Migration(migrations.Migration):
    dependencies = [
        ("birdsnap", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="GuideChange",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RunSQL(NOTE_A_CHANGE, "DROP FUNCTION note_guide_change CASCADE"),
    ]
