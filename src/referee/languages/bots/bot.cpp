// A bot for Sulus Aidi: the rules, a shallow search and the UGI protocol.
//
// To make it stronger, start with `evaluate`. Holes are 0 to 17 in here, and 1 to 18 in the
// protocol. Player 0 is p1, whose side is the first nine holes.

#include <algorithm>
#include <array>
#include <bitset>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <iterator>
#include <limits>
#include <optional>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr const char *NAME = "C++ starter";
constexpr int MAX_DEPTH = 4;

using Hole = std::size_t;
using Player = std::size_t;
using Clock = std::chrono::steady_clock;
using Words = std::vector<std::string>;

constexpr Hole SIDE = 9;
constexpr Hole HOLES = 18;
constexpr int MAX_LAPS = 1000;
constexpr int MAX_TURNS_UNCLAIMED = 200;
constexpr double BEST = std::numeric_limits<double>::infinity();
constexpr const char *START = "3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3";

struct Position {
    std::array<int, HOLES> beans{};
    std::bitset<HOLES> claimed; // A claim belongs to the player from the other side.
    Player mover = 0;
    int played = 0;
    bool racing = false;
    std::optional<Hole> pick; // p1's pick in the race, if it is made and not sealed

    std::vector<Hole> moves() const;
    int lead() const;
    Position play(Hole hole) const;

  private:
    void sow(Hole hole);
    void race(std::array<Hole, 2> at);
};

// ======================== IMPROVE THIS FUNCTION ========================
// Guesses by how many beans the player to move will win.
double evaluate(const Position &position) {
    return position.lead();
}

// The rules

// The legal holes. There are none when the game is over.
std::vector<Hole> Position::moves() const {
    std::vector<Hole> holes;
    if (played >= MAX_TURNS_UNCLAIMED && claimed.none()) return holes;
    holes.reserve(SIDE);
    for (Hole hole = mover * SIDE; hole < (mover + 1) * SIDE; hole++) {
        if (beans[hole] > 0 && !claimed[hole]) holes.push_back(hole);
    }
    return holes;
}

// The beans in the mover's claims, less those in the opponent's.
int Position::lead() const {
    int sum = 0;
    for (Hole hole = 0; hole < HOLES; hole++) {
        if (claimed[hole]) sum += hole / SIDE == mover ? -beans[hole] : beans[hole];
    }
    return sum;
}

// The position after a legal move.
Position Position::play(Hole hole) const {
    Position after = *this;
    if (!racing) {
        after.sow(hole);
    } else if (mover == 0) {
        after.pick = hole;
        after.mover = 1;
    } else {
        if (!pick) throw std::invalid_argument("no move can follow a sealed pick");
        after.race({*pick, hole});
    }
    return after;
}

void Position::sow(Hole hole) {
    for (int lap = 0; lap < MAX_LAPS; lap++) {
        for (int hand = std::exchange(beans[hole], 0); hand > 0; hand--) {
            hole = (hole + 1) % HOLES;
            beans[hole]++;
        }
        if (beans[hole] == 4 && hole / SIDE != mover) claimed[hole] = true;
        if (beans[hole] == 1 || claimed[hole]) break;
    }
    mover = 1 - mover;
    played++;
}

// Sows both picks in step. Whoever stops first takes the first turn.
void Position::race(std::array<Hole, 2> at) {
    std::array<int, 2> hands{std::exchange(beans[at[0]], 0), std::exchange(beans[at[1]], 0)};
    std::array<int, 2> laps{1, 1};
    while (hands[0] > 0 || hands[1] > 0) {
        for (Player player = 0; player < 2; player++) {
            if (hands[player] == 0) continue;
            at[player] = (at[player] + 1) % HOLES;
            beans[at[player]]++;
            if (--hands[player] > 0) continue;
            if (beans[at[player]] > 1 && laps[player] < MAX_LAPS) {
                hands[player] = std::exchange(beans[at[player]], 0);
                laps[player]++;
            } else if (hands[1 - player] > 0) {
                mover = player;
            }
        }
    }
    racing = false;
    pick.reset();
}

// Counts the ways to play `depth` moves, which tests the rules.
std::int64_t perft(const Position &position, int depth) {
    if (depth <= 0) return 1;
    std::int64_t paths = 0;
    for (Hole hole : position.moves()) paths += perft(position.play(hole), depth - 1);
    return paths;
}

// The search

// The position's value for its mover, by negamax with alpha-beta. It is void past the deadline.
double search(const Position &position, int depth, double alpha, double beta,
              Clock::time_point deadline) {
    const std::vector<Hole> moves = position.moves();
    if (moves.empty()) return position.lead();
    if (depth == 0 || Clock::now() > deadline) return evaluate(position);
    for (Hole hole : moves) {
        alpha = std::max(alpha, -search(position.play(hole), depth - 1, -beta, -alpha, deadline));
        if (alpha >= beta) break;
    }
    return alpha;
}

// Searches one turn deeper at a time, and returns the last finished choice.
std::optional<Hole> choose(const Position &position, int max_depth, Clock::time_point deadline) {
    const std::vector<Hole> moves = position.moves();
    if (moves.empty()) return std::nullopt;
    if (position.racing) return moves[std::random_device{}() % moves.size()];
    Hole choice = moves[0];
    for (int depth = 1; depth <= max_depth; depth++) {
        Hole best = choice;
        double alpha = -BEST;
        for (Hole hole : moves) {
            const double value = -search(position.play(hole), depth - 1, -BEST, -alpha, deadline);
            if (value > alpha) {
                best = hole;
                alpha = value;
            }
        }
        if (depth > 1 && Clock::now() > deadline) break;
        choice = best;
        std::cout << "info depth " << depth << " score cp " << static_cast<int>(100 * alpha)
                  << " pv " << choice + 1 << '\n';
    }
    return choice;
}

// The protocol

Position read_fen(const std::string &board, const std::string &turn) {
    Position position;
    std::istringstream counts(board);
    for (Hole hole = 0; hole < HOLES; hole++) {
        if (!(counts >> position.beans[hole])) throw std::invalid_argument("a board has 18 counts");
        position.claimed[hole] = counts.peek() == '*';
        counts.ignore(position.claimed[hole] ? 2 : 1);
    }
    position.mover = turn == "p1" || turn == "race" ? 0 : 1;
    position.racing = turn.substr(0, 4) == "race";
    for (Hole hole = 0; hole < SIDE; hole++) {
        if (turn == "race:" + std::to_string(hole + 1)) position.pick = hole;
    }
    return position;
}

// Reads `position`, and then `startpos` or `fen F`, and any `moves`.
Position read_position(const Words &words) {
    const auto moves = std::find(words.begin(), words.end(), "moves");
    const Words origin(words.begin(), moves);
    Position position = origin.back() == "startpos" ? read_fen(START, "race")
                                                    : read_fen(origin.at(2), origin.at(3));
    if (origin.size() > 4) position.played = std::stoi(origin[4]);
    for (auto word = moves; word != words.end(); ++word) {
        if (*word == "?") {
            position.mover = 1;
        } else if (*word != "moves") {
            const Hole hole = std::stoul(*word) - 1;
            const std::vector<Hole> legal = position.moves();
            if (std::find(legal.begin(), legal.end(), hole) == legal.end()) {
                throw std::invalid_argument("a move is not legal");
            }
            position = position.play(hole);
        }
    }
    return position;
}

// The number after `name`, or a large one if there is none.
int limit(const Words &words, const std::string &name) {
    const auto found = std::find(words.begin(), words.end() - 1, name);
    return found == words.end() - 1 ? std::numeric_limits<int>::max() : std::stoi(*(found + 1));
}

// Answers `go`, within half of a movetime and a twentieth of a clock.
void go(const Position &position, const Words &words) {
    const int own_clock = limit(words, position.mover == 0 ? "p1time" : "p2time");
    const std::chrono::milliseconds time(std::min(limit(words, "movetime") / 2, own_clock / 20));
    const int depth = std::min(limit(words, "depth"), MAX_DEPTH);
    const std::optional<Hole> hole = choose(position, depth, Clock::now() + time);
    std::cout << "bestmove " << (hole ? std::to_string(*hole + 1) : "none") << '\n';
}

// Answers a runner that does not know the rules, such as cutegames.
std::string query(const Position &position, const std::string &question) {
    const bool over = position.moves().empty();
    if (question == "p1turn") return position.mover == 0 ? "true" : "false";
    if (question == "gameover") return over ? "true" : "false";
    if (question != "result" || !over) return "none";
    if (position.lead() == 0) return "draw";
    return (position.lead() > 0) == (position.mover == 0) ? "p1win" : "p2win";
}

} // namespace

// Answers commands until `quit`, and passes over those that we do not know.
int main() {
    Position position = read_fen(START, "race");
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream stream(line);
        const Words words(std::istream_iterator<std::string>(stream), {});
        if (words.empty()) continue;
        const std::string &command = words.front();
        const std::string &last = words.back();
        if (command == "ugi") std::cout << "id name " << NAME << "\nugiok\n";
        else if (command == "isready") std::cout << "readyok\n";
        else if (command == "position") position = read_position(words);
        else if (command == "go") go(position, words);
        else if (command == "query") std::cout << "response " << query(position, last) << '\n';
        else if (command == "perft") std::cout << "response " << perft(position, std::stoi(last)) << '\n';
        else if (command == "quit") break;
        std::cout.flush(); // Without this, the referee might never see the answer.
    }
}
