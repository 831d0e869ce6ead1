// Moving through a recording.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "jstat_like/sources/recording/tape.hpp"
#include "jstat_like/views/top/feed.hpp"

namespace pdstat::top {
namespace {

using namespace std::chrono_literals;
using recording::Place;

class Player final : public Feed {
public:
    Player(const Replay& replay, std::chrono::nanoseconds interval, ProcessList& processes)
        : processes_{&processes},
          step_{std::max(interval, 1ns)},
          tape_{replay, [this](std::string_view text) { remark_ = text; }} {
        jump_to(tape_.start());
    }

    bool update() override {
        const auto now = std::chrono::steady_clock::now();
        if (!is_playing_ || now < next_play_) {
            return false;
        }
        next_play_ = now + std::chrono::milliseconds{1s} / std::min(speed_, most_draws_a_second);
        for (int step = 0; is_playing_ && step < std::max(speed_ / most_draws_a_second, 1); ++step) {
            is_playing_ = step_forward();
        }
        return true;
    }

    [[nodiscard]] Lines banner() const override {
        Line status{{date_and_time_text(time_), Style::strong},
                    {is_playing_ ? fmt::format("  playing x{}  ", speed_) : "  paused  ", Style::accent}};
        if (typed_time_) {
            status.push_back({fmt::format("Go to: {}_", displayable(*typed_time_)), Style::strong});
        } else {
            status.push_back({displayable(remark_), Style::warning});
        }
        return {status, hints({{", .", "Step"},
                               {"[ ]", "Minute"},
                               {"{ }", "Hour"},
                               {"0 $", "Ends"},
                               {"g", "Go to"},
                               {"Space", "Play"},
                               {"- +", "Speed"}})};
    }

    bool press(Key key) override {
        if (typed_time_ && key.kind != Key::Kind::hang_up) {
            type(*typed_time_, key);
            return true;
        }
        if (key.kind != Key::Kind::letter || !std::string_view{",.[]{}0$g -+="}.contains(key.letter)) {
            return false;
        }
        remark_.clear();
        command(key.letter);
        return true;
    }

private:
    static constexpr int most_draws_a_second = 8;
    static constexpr int highest_speed = 256;

    void command(char letter) {
        switch (letter) {
            case '.':
                is_playing_ = false;
                step_forward();
                break;
            case ',':
                is_playing_ = false;
                jump_to(tape_.shifted(place_, -step_));
                break;
            case '[':
            case ']':
                jump_to(tape_.shifted(place_, letter == '[' ? -1min : 1min));
                break;
            case '{':
            case '}':
                jump_to(tape_.shifted(place_, letter == '{' ? -1h : 1h));
                break;
            case '0':
            case '$':
                jump_to(tape_.place_at(letter == '0' ? WallTime::min() : WallTime::max()));
                break;
            case 'g':
                typed_time_.emplace();
                break;
            case ' ':
                is_playing_ = !is_playing_;
                break;
            default:
                speed_ = std::clamp(letter == '-' ? speed_ / 2 : speed_ * 2, 1, highest_speed);
        }
    }

    void type(std::string& text, Key key) {
        if (key.kind == Key::Kind::letter) {
            text += key.letter;
        } else if (key.kind == Key::Kind::erase && !text.empty()) {
            text.pop_back();
        } else if (key.kind == Key::Kind::enter && !text.empty()) {
            go_to(text);
            typed_time_.reset();
        } else if (key.kind != Key::Kind::redraw) {
            typed_time_.reset();
        }
    }

    void go_to(const std::string& text) try {
        // A time of day is the one nearest to what is shown.
        const WallTime now = std::chrono::system_clock::now();
        const bool is_time_of_day = text.find(':') <= 2 && text.find_first_of("yd") == std::string::npos;
        jump_to(tape_.place_at(parse_time_span(text, "", is_time_of_day ? time_ + 12h : now).since));
    } catch (const perfdata::Error& error) {
        remark_ = error.what();
    }

    /// False at the end.
    bool step_forward() {
        const Place next = tape_.shifted(place_, step_);
        if (next == place_) {
            remark_ = "the recording ends here";
            return false;
        }
        show(next);
        return true;
    }

    /// Reads the steps before it too, for the rates and the charts.
    void jump_to(Place target) {
        constexpr std::size_t most_steps = 120;
        std::vector<Place> steps{target};
        const Place earliest = tape_.shifted(target, -std::max<std::chrono::nanoseconds>(5min, step_));
        while (steps.size() <= most_steps && steps.back() > earliest) {
            steps.push_back(tape_.shifted(steps.back(), -step_));
        }
        processes_->restart();
        tape_.seek(steps.back());
        for (; !steps.empty(); steps.pop_back()) {
            show(steps.back());
        }
    }

    void show(Place place) {
        Frame frame = tape_.read_to(place);
        place_ = place;
        time_ = frame.time;
        processes_->update(std::move(frame));
    }

    ProcessList* processes_;
    std::chrono::nanoseconds step_;
    std::string remark_;
    recording::Tape tape_;
    Place place_;
    WallTime time_;
    std::optional<std::string> typed_time_;
    bool is_playing_ = false;
    int speed_ = 1;  // in steps a second
    std::chrono::steady_clock::time_point next_play_;
};

}  // namespace

std::unique_ptr<Feed> open_player(const Replay& replay, std::chrono::nanoseconds interval,
                                  ProcessList& processes) {
    return std::make_unique<Player>(replay, interval, processes);
}

}  // namespace pdstat::top
