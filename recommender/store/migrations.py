"""The schema, as the steps that built it.

A released step is never edited. To change the schema, add a step that ends by setting the
next `user_version`, and raise `FORMAT_VERSION` in database.py to match.
"""

import secrets
import sqlite3

from sqlite_utils import Database, Migrations

migrations = Migrations("trendweave")


def migrate(connection: sqlite3.Connection) -> None:
    db = Database(connection, execute_plugins=False)
    db.enable_wal()
    migrations.apply(db)


@migrations()
def format_1(db: Database) -> None:
    # Columns named key, user, page, outlet and text_digest hold digests (recommender/digests.py).
    db.executescript("""
        create table posts (
            number integer primary key,
            key integer not null unique,
            user integer not null,
            text_digest integer not null,
            id text,
            author text not null,
            created_at integer not null,
            text text not null,
            links text,     -- a JSON list, or null to take them from the text
            hashtags text,  -- likewise
            repost integer,
            author_handle text,
            original_author text,
            repost_of text,
            quote_of text,
            quoted_links text,
            refers_to text,  -- repost_of or quote_of
            reposted_user integer,
            collected_at integer  -- null if it was imported, and so never expires
        );
        create index posts_by_id on posts (id) where id is not null;
        create index posts_by_user on posts (user);
        create index posts_by_referent on posts (refers_to) where refers_to is not null;
        create index posts_by_reposted_user on posts (reposted_user) where reposted_user is not null;
        create index posts_by_time on posts (created_at, user, text_digest);

        create table articles (
            number integer primary key,
            page integer not null unique,
            outlet integer not null,
            text_digest integer not null,
            first_seen integer not null,
            url text not null,
            title text not null,
            published_at integer,
            summary text,
            source text,
            topic text,
            shares integer,
            image text,
            from_link integer,
            collected_at integer
        );

        create index articles_by_topic on articles (topic collate nocase) where topic is not null;

        create virtual table article_words using fts5(
            title, summary, content=articles, content_rowid=number, tokenize='porter unicode61'
        );
        create trigger article_added after insert on articles begin
            insert into article_words (rowid, title, summary) values (new.number, new.title, new.summary);
        end;
        create trigger article_removed after delete on articles begin
            insert into article_words (article_words, rowid, title, summary)
            values ('delete', old.number, old.title, old.summary);
        end;
        create trigger article_edited after update of title, summary on articles begin
            insert into article_words (article_words, rowid, title, summary)
            values ('delete', old.number, old.title, old.summary);
            insert into article_words (rowid, title, summary) values (new.number, new.title, new.summary);
        end;

        -- Digests of the ids of deleted posts, so that an older file does not bring them back.
        create table deleted_posts (id_digest integer primary key);

        create table follows (
            follower integer not null,
            followed integer not null,
            since integer not null,
            primary key (follower, followed)
        ) without rowid;

        create table feedback (
            user integer not null,
            at integer not null,
            action text not null,
            target_key integer not null,
            name text not null,
            target text not null,
            until integer,
            primary key (user, at, action, target_key)
        ) without rowid;
        create index saved_pages on feedback (target_key) where action = 'save';

        create table placings (
            page integer not null,
            source text not null,
            topic text not null,
            at integer not null,
            position integer not null,
            url text not null,
            collected integer not null,
            primary key (page, source, topic, at)
        ) without rowid;

        create table links (
            page integer not null,
            shared_at integer not null,
            url text not null,
            post integer not null references posts (number),
            slug_title text,  -- null if the link does not look like news
            text_digest integer,
            primary key (page, shared_at, url, post)
        ) without rowid;
        create index links_by_post on links (post);

        create virtual table slug_words using fts5(title, tokenize='porter unicode61');  -- by page

        -- What came of fetching a link.
        create table visits (
            page integer primary key,
            leads_to integer not null,
            url text not null,
            is_news integer not null,
            failures integer not null,
            at integer not null
        );

        create table sources (
            number integer primary key autoincrement,
            kind text not null,
            address text not null,
            title text,
            subject text,
            token text,
            paused integer not null,
            state text not null,  -- JSON: where its connector left off
            last_success integer,
            last_error text,
            last_error_at integer,
            failures integer not null,
            next_try integer not null,
            site text,
            owner integer not null,  -- an account, or 0 for the community
            unique (owner, kind, address)
        );

        -- Collected posts, and when to ask their service again whether they still exist.
        create table rechecks (
            source integer not null,
            reference text not null,
            post_id text not null,
            first_seen integer not null,
            due integer not null,
            primary key (source, reference)
        ) without rowid;
        create index rechecks_by_due on rechecks (source, due);

        -- Bluesky's stream. Posts and sharers are digests, and are kept only while a count can change.
        create table stream_shares (
            post integer not null,
            page integer not null,
            sharer integer not null,
            at integer not null,
            primary key (post, page)
        ) without rowid;
        create index stream_shares_by_page on stream_shares (page, sharer, at);
        create index stream_shares_by_sharer on stream_shares (sharer);
        create table stream_links (page integer primary key, url text not null, title text);
        create table stream_curves (page integer primary key, times blob not null);
        create table listening (start integer primary key, end integer not null);

        create table accounts (
            number integer primary key autoincrement,
            key integer not null unique,  -- the user of its feedback
            name text not null,
            is_administrator integer not null,
            created_at integer not null,
            author text,
            d real,
            is_disabled integer not null default 0,
            password text  -- a hash
        );

        create table credentials (
            number integer primary key autoincrement,
            kind text not null,
            account integer,
            label text not null,
            created_at integer not null,
            expires_at integer,
            hash blob not null unique
        );

        create table own_posts (
            account integer not null,
            key integer not null,
            key_in_posts integer not null,  -- should the community have it too
            origin integer not null,  -- a source, or 0 for an upload
            stored_at integer not null,
            created_at integer not null,
            text_digest integer not null,
            reposted integer not null,  -- a user, or 0
            pages text not null,  -- a JSON list
            record text not null,  -- JSON
            primary key (account, key)
        );
        create index own_posts_by_text on own_posts (text_digest);

        create table uploads (
            number integer primary key autoincrement,
            account integer not null unique,
            name text not null,
            subscribes integer not null,
            attempts integer not null default 0,
            outcome text,
            failed integer not null default 0
        );

        create table showings (
            id text primary key,
            account integer not null,
            at integer not null,
            section text not null,
            previous text,
            leads text not null,     -- a JSON list of pages
            versions text not null,  -- likewise
            experiment integer,
            arms text not null       -- a JSON list
        );
        create index showings_by_account on showings (account);

        create table identity (secret blob not null, address text, moment not null default 'now');

        create table settings (name text primary key, value text not null);

        create table setting_changes (
            number integer primary key,
            at integer not null,
            author text not null,
            occasion text not null,
            differences text not null  -- JSON
        );

        create table experiments (
            number integer primary key,
            design text not null,
            share real not null,
            differences text not null,  -- JSON
            seed text not null,
            author text not null,
            started_at integer not null,
            stopped_at integer,
            standing text  -- JSON
        );

        create table rulings (
            number integer primary key autoincrement,
            kind text not null,
            name text not null,
            merged_into text,
            author text not null,
            at integer not null,
            key integer not null,
            unique (kind, key)
        );

        create table jobs (
            number integer primary key autoincrement,
            kind text not null,
            settings text not null,  -- JSON
            differences text not null,  -- JSON
            days integer not null,
            author text not null,
            created_at integer not null,
            state text not null,
            attempts integer not null,
            steps integer not null,
            steps_done integer not null,
            error text,
            result text  -- JSON
        );

        -- How the refreshes of `serve` are going. It has one row.
        create table refreshing (
            running_since integer,
            finished_at integer,
            seconds real,
            failures integer not null,
            error text,
            next_try integer not null
        );
        insert into refreshing (failures, next_try) values (0, 0);

        create table revision (number integer not null, erasures integer not null);
        insert into revision values (random(), 0);

        pragma user_version = 1;
    """)
    db.execute("insert into identity (secret) values (?)", [secrets.token_bytes(32)])
