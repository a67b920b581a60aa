// A bot for Sulus Aidi: the rules, a shallow search and the UGI protocol.
//
// To make it stronger, start with `evaluate`. Holes are 0 to 17 in here, and 1 to 18 in the
// protocol. Player 0 is p1, whose side is the first nine holes.

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NAME "C starter"
#define SPACE " \t\r\n"

enum { MAX_DEPTH = 4 };
enum { SIDE = 9, HOLES = 18, MAX_LAPS = 1000, MAX_TURNS_UNCLAIMED = 200, NO_HOLE = -1 };

typedef struct {
    int beans[HOLES];
    bool claimed[HOLES]; // A claim belongs to the player from the other side.
    int mover;
    int played;
    bool racing;
    int pick; // p1's pick in the race, or NO_HOLE if it is not made or is sealed
} Position;

static int lead(const Position *position);

// ======================== IMPROVE THIS FUNCTION ========================
// Guesses by how many beans the player to move will win.
static double evaluate(const Position *position) {
    return lead(position);
}

// The rules

// Ends the bot on input that no referee sends.
static void require(bool holds, const char *fault) {
    if (!holds) {
        fprintf(stderr, "%s\n", fault);
        exit(EXIT_FAILURE);
    }
}

static bool is_legal(const Position *position, int hole) {
    bool goes_on = position->played < MAX_TURNS_UNCLAIMED;
    for (int other = 0; other < HOLES && !goes_on; other++) goes_on = position->claimed[other];
    return goes_on && hole >= 0 && hole / SIDE == position->mover && position->beans[hole] > 0 &&
           !position->claimed[hole];
}

// Lists the legal holes, and returns their number. There are none when the game is over.
static int legal_moves(const Position *position, int moves[SIDE]) {
    int count = 0;
    for (int hole = position->mover * SIDE; hole < (position->mover + 1) * SIDE; hole++) {
        if (is_legal(position, hole)) moves[count++] = hole;
    }
    return count;
}

// The beans in the mover's claims, less those in the opponent's.
static int lead(const Position *position) {
    int sum = 0;
    for (int hole = 0; hole < HOLES; hole++) {
        int sign = hole / SIDE == position->mover ? -1 : 1;
        if (position->claimed[hole]) sum += sign * position->beans[hole];
    }
    return sum;
}

static int lift(Position *position, int hole) {
    int hand = position->beans[hole];
    position->beans[hole] = 0;
    return hand;
}

static void sow(Position *position, int hole) {
    for (int lap = 0; lap < MAX_LAPS; lap++) {
        for (int hand = lift(position, hole); hand > 0; hand--) {
            hole = (hole + 1) % HOLES;
            position->beans[hole]++;
        }
        if (position->beans[hole] == 1 || position->claimed[hole]) break;
        if (position->beans[hole] == 4 && hole / SIDE != position->mover) {
            position->claimed[hole] = true;
            break;
        }
    }
    position->mover = 1 - position->mover;
    position->played++;
}

// Sows both picks in step. Whoever stops first takes the first turn.
static void race(Position *position, int first, int second) {
    int at[2] = {first, second};
    int hands[2] = {lift(position, first), lift(position, second)};
    int laps[2] = {1, 1};
    while (hands[0] > 0 || hands[1] > 0) {
        for (int player = 0; player < 2; player++) {
            if (hands[player] == 0) continue;
            at[player] = (at[player] + 1) % HOLES;
            position->beans[at[player]]++;
            if (--hands[player] > 0) continue;
            if (position->beans[at[player]] > 1 && laps[player] < MAX_LAPS) {
                hands[player] = lift(position, at[player]);
                laps[player]++;
            } else if (hands[1 - player] > 0) {
                position->mover = player;
            }
        }
    }
    position->racing = false;
}

// The position after a legal move.
static Position play(const Position *position, int hole) {
    Position after = *position;
    if (!after.racing) {
        sow(&after, hole);
    } else if (after.mover == 0) {
        after.pick = hole;
        after.mover = 1;
    } else {
        require(after.pick != NO_HOLE, "no move can follow a sealed pick");
        race(&after, after.pick, hole);
    }
    return after;
}

// Counts the ways to play `depth` moves, which tests the rules.
static long long perft(const Position *position, int depth) {
    if (depth <= 0) return 1;
    int moves[SIDE];
    int count = legal_moves(position, moves);
    long long paths = 0;
    for (int i = 0; i < count; i++) {
        Position after = play(position, moves[i]);
        paths += perft(&after, depth - 1);
    }
    return paths;
}

// The search

static double now_millis(void) {
#ifdef _WIN32
    // MinGW may lack timespec_get. On Windows, clock gives the time that has passed.
    return (double)clock() * 1e3 / CLOCKS_PER_SEC;
#else
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
#endif
}

// The position's value for its mover, by negamax with alpha-beta. It is void past the deadline.
static double search(const Position *position, int depth, double alpha, double beta,
                     double deadline) {
    int moves[SIDE];
    int count = legal_moves(position, moves);
    if (count == 0) return lead(position);
    if (depth == 0 || now_millis() > deadline) return evaluate(position);
    for (int i = 0; i < count && alpha < beta; i++) {
        Position after = play(position, moves[i]);
        double value = -search(&after, depth - 1, -beta, -alpha, deadline);
        if (value > alpha) alpha = value;
    }
    return alpha;
}

// Searches one turn deeper at a time, and returns the last finished choice.
static int choose(const Position *position, int max_depth, double deadline) {
    int moves[SIDE];
    int count = legal_moves(position, moves);
    if (count == 0) return NO_HOLE;
    if (position->racing) return moves[rand() % count];
    int choice = moves[0];
    for (int depth = 1; depth <= max_depth; depth++) {
        int best = choice;
        double alpha = -HUGE_VAL;
        for (int i = 0; i < count; i++) {
            Position after = play(position, moves[i]);
            double value = -search(&after, depth - 1, -HUGE_VAL, -alpha, deadline);
            if (value > alpha) {
                best = moves[i];
                alpha = value;
            }
        }
        if (depth > 1 && now_millis() > deadline) break;
        choice = best;
        printf("info depth %d score cp %d pv %d\n", depth, (int)(100 * alpha), choice + 1);
    }
    return choice;
}

// The protocol

// The next word of the line that `main` has begun to split, or "" at its end.
static const char *next_word(void) {
    const char *word = strtok(NULL, SPACE);
    return word ? word : "";
}

static bool is(const char *word, const char *other) {
    return strcmp(word, other) == 0;
}

static int number(const char *word) {
    return (int)strtol(word, NULL, 10);
}

// The number that ends the line.
static int last_number(void) {
    int last = 0;
    for (const char *word = next_word(); *word; word = next_word()) last = number(word);
    return last;
}

static Position start(void) {
    Position position = {.racing = true, .pick = NO_HOLE};
    for (int hole = 0; hole < HOLES; hole++) position.beans[hole] = 3;
    return position;
}

static Position read_fen(const char *board, const char *turn) {
    Position position = {.mover = is(turn, "p1") || is(turn, "race") ? 0 : 1, .pick = NO_HOLE};
    for (int hole = 0; hole < HOLES; hole++) {
        char *end;
        position.beans[hole] = (int)strtol(board, &end, 10);
        require(end != board, "a board has 18 counts");
        position.claimed[hole] = *end == '*';
        board = end + strspn(end, "*,/");
    }
    position.racing = strncmp(turn, "race", 4) == 0;
    if (strncmp(turn, "race:", 5) == 0) position.pick = number(turn + 5) - 1; // '?' reads as 0.
    require(position.pick >= NO_HOLE && position.pick < SIDE, "p1 picks on his own side");
    return position;
}

// Reads what follows `position`: `startpos` or `fen F`, and any `moves`.
static Position read_position(void) {
    const char *word = next_word();
    if (is(word, "fen")) word = next_word();
    Position position = is(word, "startpos") ? start() : read_fen(word, next_word());
    for (word = next_word(); *word && !is(word, "moves"); word = next_word()) {
        position.played = number(word);
    }
    for (; *word; word = next_word()) {
        if (is(word, "?")) {
            position.mover = 1;
        } else if (!is(word, "moves")) {
            require(is_legal(&position, number(word) - 1), "a move is not legal");
            position = play(&position, number(word) - 1);
        }
    }
    return position;
}

// Answers `go`, within half of a movetime and a twentieth of a clock.
static void go(const Position *position) {
    const char *own_clock = position->mover == 0 ? "p1time" : "p2time";
    double millis = HUGE_VAL;
    int depth = MAX_DEPTH;
    for (const char *name = next_word(); *name; name = next_word()) {
        int limit = number(next_word());
        if (is(name, "movetime") && limit / 2.0 < millis) millis = limit / 2.0;
        if (is(name, own_clock) && limit / 20.0 < millis) millis = limit / 20.0;
        if (is(name, "depth") && limit < depth) depth = limit;
    }
    int hole = choose(position, depth, now_millis() + millis);
    if (hole == NO_HOLE) puts("bestmove none");
    else printf("bestmove %d\n", hole + 1);
}

// Answers a runner that does not know the rules, such as cutegames.
static const char *query(const Position *position, const char *question) {
    int moves[SIDE];
    bool over = legal_moves(position, moves) == 0;
    if (is(question, "p1turn")) return position->mover == 0 ? "true" : "false";
    if (is(question, "gameover")) return over ? "true" : "false";
    if (!is(question, "result") || !over) return "none";
    if (lead(position) == 0) return "draw";
    return (lead(position) > 0) == (position->mover == 0) ? "p1win" : "p2win";
}

// Answers commands until `quit`, and passes over those that we do not know.
int main(void) {
    static char line[1 << 16];
    Position position = start();
    srand((unsigned)time(NULL) ^ (unsigned)(long long)(now_millis() * 1e3));
    while (fgets(line, sizeof line, stdin)) {
        const char *command = strtok(line, SPACE);
        if (!command) continue;
        if (is(command, "ugi")) puts("id name " NAME "\nugiok");
        else if (is(command, "isready")) puts("readyok");
        else if (is(command, "position")) position = read_position();
        else if (is(command, "go")) go(&position);
        else if (is(command, "query")) printf("response %s\n", query(&position, next_word()));
        else if (is(command, "perft")) printf("response %lld\n", perft(&position, last_number()));
        else if (is(command, "quit")) break;
        fflush(stdout); // Without this, the referee would never see the answer.
    }
    return EXIT_SUCCESS;
}
