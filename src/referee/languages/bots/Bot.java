import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Scanner;

/**
 * A bot for Sulus Aidi: the rules, a shallow search and the UGI protocol.
 *
 * <p>To make it stronger, start with {@code evaluate}. Holes are 0 to 17 in here, and 1 to 18 in
 * the protocol. Player 0 is p1, whose side is the first nine holes.
 */
public final class Bot {
  static final String NAME = "Java starter";
  static final int MAX_DEPTH = 4;

  static final int SIDE = 9;
  static final int HOLES = 18;
  static final int MAX_LAPS = 1000;
  static final int MAX_TURNS_UNCLAIMED = 200;
  static final int NO_HOLE = -1;
  static final double BEST = Double.POSITIVE_INFINITY;
  static final List<String> START = List.of("3,3,3,3,3,3,3,3,3/3,3,3,3,3,3,3,3,3", "race");

  private Bot() {}

  // ======================== IMPROVE THIS FUNCTION ========================
  /** Guesses by how many beans the player to move will win. */
  static double evaluate(Position position) {
    return position.lead();
  }

  // The rules

  static final class Position {
    int[] beans = new int[HOLES];
    /** A claim belongs to the player from the other side. */
    boolean[] claimed = new boolean[HOLES];
    int mover;
    int played;
    boolean racing;
    /** p1's pick in the race, if it is made and not sealed. */
    int pick = NO_HOLE;

    /** The legal holes. There are none when the game is over. */
    List<Integer> moves() {
      boolean goesOn = played < MAX_TURNS_UNCLAIMED;
      for (int hole = 0; hole < HOLES && !goesOn; hole++) {
        goesOn = claimed[hole];
      }
      List<Integer> holes = new ArrayList<>();
      for (int hole = mover * SIDE; hole < (mover + 1) * SIDE; hole++) {
        if (goesOn && beans[hole] > 0 && !claimed[hole]) {
          holes.add(hole);
        }
      }
      return holes;
    }

    /** The beans in the mover's claims, less those in the opponent's. */
    int lead() {
      int sum = 0;
      for (int hole = 0; hole < HOLES; hole++) {
        if (claimed[hole]) {
          sum += hole / SIDE == mover ? -beans[hole] : beans[hole];
        }
      }
      return sum;
    }

    /** The position after a legal move. */
    Position play(int hole) {
      Position after = new Position();
      after.beans = beans.clone();
      after.claimed = claimed.clone();
      after.mover = 1 - mover;
      after.played = played;
      if (!racing) {
        after.sow(hole);
      } else if (mover == 0) {
        after.racing = true;
        after.pick = hole;
      } else {
        require(pick != NO_HOLE, "no move can follow a sealed pick");
        after.race(pick, hole);
      }
      return after;
    }

    private int lift(int hole) {
      int hand = beans[hole];
      beans[hole] = 0;
      return hand;
    }

    private void sow(int first) {
      int hole = first;
      for (int lap = 0; lap < MAX_LAPS; lap++) {
        for (int hand = lift(hole); hand > 0; hand--) {
          hole = (hole + 1) % HOLES;
          beans[hole]++;
        }
        if (beans[hole] == 4 && hole / SIDE != first / SIDE) {
          claimed[hole] = true;
        }
        if (beans[hole] == 1 || claimed[hole]) {
          break;
        }
      }
      played++;
    }

    /** Sows both picks in step. Whoever stops first takes the first turn. */
    private void race(int first, int second) {
      int[] at = {first, second};
      int[] hands = {lift(first), lift(second)};
      int[] laps = {1, 1};
      mover = 1;
      while (hands[0] > 0 || hands[1] > 0) {
        for (int player = 0; player < 2; player++) {
          if (hands[player] == 0) {
            continue;
          }
          at[player] = (at[player] + 1) % HOLES;
          beans[at[player]]++;
          if (--hands[player] > 0) {
            continue;
          }
          if (beans[at[player]] > 1 && laps[player] < MAX_LAPS) {
            hands[player] = lift(at[player]);
            laps[player]++;
          } else if (hands[1 - player] > 0) {
            mover = player;
          }
        }
      }
    }
  }

  /** Counts the ways to play {@code depth} moves, which tests the rules. */
  static long perft(Position position, int depth) {
    if (depth <= 0) {
      return 1;
    }
    long paths = 0;
    for (int hole : position.moves()) {
      paths += perft(position.play(hole), depth - 1);
    }
    return paths;
  }

  // The search

  static long nowMillis() {
    return System.nanoTime() / 1_000_000;
  }

  /** The position's value for its mover, by negamax with alpha-beta. Void past the deadline. */
  static double search(Position position, int depth, double alpha, double beta, long deadline) {
    List<Integer> moves = position.moves();
    if (moves.isEmpty()) {
      return position.lead();
    }
    if (depth == 0 || nowMillis() > deadline) {
      return evaluate(position);
    }
    for (int hole : moves) {
      alpha = Math.max(alpha, -search(position.play(hole), depth - 1, -beta, -alpha, deadline));
      if (alpha >= beta) {
        break;
      }
    }
    return alpha;
  }

  /** Searches one turn deeper at a time, and returns the last finished choice. */
  static int choose(Position position, long maxDepth, long deadline) {
    List<Integer> moves = position.moves();
    if (moves.isEmpty()) {
      return NO_HOLE;
    }
    if (position.racing) {
      return moves.get(new Random().nextInt(moves.size()));
    }
    int choice = moves.get(0);
    for (int depth = 1; depth <= maxDepth; depth++) {
      int best = choice;
      double alpha = -BEST;
      for (int hole : moves) {
        double value = -search(position.play(hole), depth - 1, -BEST, -alpha, deadline);
        if (value > alpha) {
          best = hole;
          alpha = value;
        }
      }
      if (depth > 1 && nowMillis() > deadline) {
        break;
      }
      choice = best;
      say("info depth", depth, "score cp", (int) (100 * alpha), "pv", choice + 1);
    }
    return choice;
  }

  // The protocol

  /** Prints one line. The first {@code +} of strings would cost Java many milliseconds. */
  static void say(Object... words) {
    List<String> texts = new ArrayList<>();
    for (Object word : words) {
      texts.add(word.toString());
    }
    System.out.println(String.join(" ", texts));
    System.out.flush(); // Without this, the referee might never see the answer.
  }

  /** Ends the bot on input that no referee sends. */
  static void require(boolean holds, String fault) {
    if (!holds) {
      throw new IllegalArgumentException(fault);
    }
  }

  static Position readFen(List<String> words) {
    Position position = new Position();
    String[] counts = words.get(0).replace('/', ',').split(",");
    require(counts.length == HOLES, "a board has 18 counts");
    for (int hole = 0; hole < HOLES; hole++) {
      position.beans[hole] = Integer.parseInt(counts[hole].replace("*", ""));
      position.claimed[hole] = counts[hole].endsWith("*");
    }
    String turn = words.get(1);
    position.mover = turn.equals("p1") || turn.equals("race") ? 0 : 1;
    position.played = words.size() > 2 ? Integer.parseInt(words.get(2)) : 0;
    position.racing = turn.startsWith("race");
    if (turn.startsWith("race:") && !turn.endsWith("?")) {
      position.pick = Integer.parseInt(turn.substring("race:".length())) - 1;
    }
    return position;
  }

  /** Reads {@code position}, and then {@code startpos} or {@code fen F}, and any {@code moves}. */
  static Position readPosition(List<String> words) {
    int end = words.contains("moves") ? words.indexOf("moves") : words.size();
    Position position = readFen(words.contains("startpos") ? START : words.subList(2, end));
    for (String word : words.subList(end, words.size())) {
      if (word.equals("?")) {
        position.mover = 1;
      } else if (!word.equals("moves")) {
        int hole = Integer.parseInt(word) - 1;
        require(position.moves().contains(hole), "a move is not legal");
        position = position.play(hole);
      }
    }
    return position;
  }

  /** The number after {@code name}, or a large one if there is none. */
  static long limit(List<String> words, String name) {
    int place = words.indexOf(name);
    return place < 0 ? Integer.MAX_VALUE : Long.parseLong(words.get(place + 1));
  }

  /** Answers {@code go}, within half of a movetime and a twentieth of a clock. */
  static void go(Position position, List<String> words) {
    long ownClock = limit(words, position.mover == 0 ? "p1time" : "p2time");
    long millis = Math.min(limit(words, "movetime") / 2, ownClock / 20);
    int hole = choose(position, Math.min(limit(words, "depth"), MAX_DEPTH), nowMillis() + millis);
    say("bestmove", hole == NO_HOLE ? "none" : hole + 1);
  }

  /** Answers a runner that does not know the rules, such as cutegames. */
  static String query(Position position, String question) {
    boolean over = position.moves().isEmpty();
    int firstLead = position.mover == 0 ? position.lead() : -position.lead();
    String result = firstLead == 0 ? "draw" : firstLead > 0 ? "p1win" : "p2win";
    return switch (question) {
      case "p1turn" -> String.valueOf(position.mover == 0);
      case "gameover" -> String.valueOf(over);
      case "result" -> over ? result : "none";
      default -> "none";
    };
  }

  /** Answers commands until {@code quit}, and passes over those that we do not know. */
  public static void main(String[] args) {
    Position position = readFen(START);
    Scanner input = new Scanner(System.in);
    while (input.hasNextLine()) {
      List<String> words = List.of(input.nextLine().strip().split("\\s+"));
      String last = words.get(words.size() - 1);
      switch (words.get(0)) {
        case "ugi" -> {
          say("id name", NAME);
          say("ugiok");
        }
        case "isready" -> say("readyok");
        case "position" -> position = readPosition(words);
        case "go" -> go(position, words);
        case "query" -> say("response", query(position, last));
        case "perft" -> say("response", perft(position, Integer.parseInt(last)));
        case "quit" -> System.exit(0);
        default -> { }
      }
    }
  }
}
