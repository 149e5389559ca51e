//! The schema of the SQLite file, as the steps by which each format is made from the one before.

/// The file's `user_version` is how many of these it has had. Add to the end, and never change one.
pub const MIGRATIONS: [&str; 8] = [
    "CREATE TABLE rankings (
    game TEXT NOT NULL,
    scoring INTEGER NOT NULL,
    level TEXT NOT NULL,
    name TEXT NOT NULL,
    score REAL NOT NULL,
    tally INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (game, scoring, level, name)
) STRICT",
    "CREATE TABLE worlds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    owner BLOB,
    locked INTEGER NOT NULL,
    changed_at INTEGER,
    UNIQUE (game, name)
) STRICT;
CREATE TABLE world_parts (
    world INTEGER NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (world, part)
) STRICT",
    "CREATE TABLE folder (id TEXT NOT NULL) STRICT;
INSERT INTO folder VALUES (lower(hex(randomblob(16))));
ALTER TABLE worlds ADD COLUMN claim INTEGER NOT NULL DEFAULT 0;
CREATE TABLE other_folders (id TEXT PRIMARY KEY, edition INTEGER NOT NULL) STRICT;
CREATE TABLE other_worlds (
    folder TEXT NOT NULL,
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    claim INTEGER NOT NULL,
    PRIMARY KEY (folder, game, name)
) STRICT;
CREATE TABLE removals (
    game TEXT NOT NULL,
    scoring INTEGER NOT NULL,
    level TEXT NOT NULL,
    name TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (game, scoring, level, name)
) STRICT",
    "ALTER TABLE rankings RENAME TO rankings_by_name;
CREATE TABLE rankings (
    game TEXT NOT NULL,
    scoring INTEGER NOT NULL,
    level TEXT NOT NULL,
    holder TEXT NOT NULL,
    name TEXT NOT NULL,
    named_at INTEGER NOT NULL,
    score REAL NOT NULL,
    tally INTEGER NOT NULL,
    at INTEGER NOT NULL,
    network INTEGER,
    PRIMARY KEY (game, scoring, level, holder)
) STRICT;
INSERT INTO rankings SELECT game, scoring, level, 'name:' || name, name, at, score, tally, at, NULL FROM rankings_by_name;
DROP TABLE rankings_by_name;
ALTER TABLE removals RENAME TO removals_by_name;
CREATE TABLE removals (
    game TEXT NOT NULL,
    scoring INTEGER NOT NULL,
    level TEXT NOT NULL,
    holder TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (game, scoring, level, holder)
) STRICT;
INSERT INTO removals SELECT game, scoring, level, 'name:' || name, at FROM removals_by_name;
DROP TABLE removals_by_name;
CREATE TABLE deliveries (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    failures INTEGER NOT NULL,
    due_at INTEGER NOT NULL
) STRICT;
CREATE INDEX deliveries_by_time ON deliveries (due_at)",
    "CREATE TABLE rooms (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    lineage INTEGER NOT NULL UNIQUE,
    epoch INTEGER NOT NULL,
    game TEXT NOT NULL,
    name TEXT NOT NULL,
    world INTEGER,
    failed_resumes INTEGER NOT NULL,
    is_parked INTEGER NOT NULL,
    saved_at INTEGER NOT NULL,
    outline BLOB NOT NULL,
    state BLOB NOT NULL
) STRICT;
CREATE TABLE room_segments (
    number INTEGER PRIMARY KEY,
    room INTEGER NOT NULL,
    bytes BLOB NOT NULL
) STRICT",
    "ALTER TABLE rooms ADD COLUMN opener INTEGER;
ALTER TABLE worlds ADD COLUMN creator INTEGER;
ALTER TABLE worlds ADD COLUMN guests TEXT;
CREATE TABLE world_versions (
    id INTEGER PRIMARY KEY,
    world INTEGER NOT NULL,
    at INTEGER NOT NULL,
    until INTEGER NOT NULL,
    cause TEXT NOT NULL,
    name TEXT,
    bytes INTEGER NOT NULL
) STRICT;
CREATE INDEX world_versions_by_world ON world_versions (world);
CREATE TABLE world_undo (
    version INTEGER NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB,
    PRIMARY KEY (version, part)
) STRICT;
CREATE TABLE moderation (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (kind, id)
) STRICT",
    "ALTER TABLE rankings ADD COLUMN replay TEXT",
    "ALTER TABLE worlds ADD COLUMN options TEXT NOT NULL DEFAULT ''",
];
