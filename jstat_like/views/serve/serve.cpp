// Accepts clients and shares scrapes among them. One thread moves all their bytes, and another scrapes.
#include "jstat_like/views/serve/serve.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/bind_handler.hpp>

#include <algorithm>
#include <csignal>
#include <functional>
#include <set>
#include <stdexcept>
#include <tuple>

#include "jstat_like/common/output.hpp"
#include "jstat_like/views/serve/connection.hpp"
#include "jstat_like/views/serve/log.hpp"
#include "jstat_like/views/serve/scraper.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat::serve {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::beast::bind_front_handler;
using boost::system::error_code;
using namespace std::chrono_literals;

// Past either of these, the connection that has waited longest is closed, so that no crowd keeps others out.
constexpr std::size_t most_connections = 128;
constexpr std::size_t most_unsent_bytes = std::size_t{64} << 20;
// So that both servers of a redundant pair get their answers, however large those are.
constexpr std::size_t answers_always_sent = 2;

/// The unspecified address of IPv6, which takes IPv4 too, or that of IPv4 on a host without IPv6.
std::string_view every_interface() {
    asio::io_context io;
    tcp::socket probe{io};
    error_code error;
    return probe.open(tcp::v6(), error) ? "0.0.0.0" : "::";
}

tcp::endpoint parse_endpoint(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const auto port = perfdata::os::parse_integer<std::uint16_t>(text.substr(colon + 1));
    std::string_view host = colon == std::string_view::npos ? "localhost" : text.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.empty()) {
        host = every_interface();
    }
    error_code error;
    const auto address = asio::ip::make_address(std::string{host == "localhost" ? "127.0.0.1" : host}, error);
    if (error || !port) {
        throw std::invalid_argument{
            fmt::format("cannot listen on '{}': give a numeric address and a port, as in {} or [::1]:9779",
                        text, default_listen_address)};
    }
    return {address, *port};
}

class Server {
public:
    explicit Server(const tcp::endpoint& endpoint);
    void run();

private:
    void accept();
    void on_accept(error_code error, tcp::socket socket);
    /// Answers with a scrape that begins after this call. Those who wait together share one.
    void want_scrape(std::shared_ptr<Connection> connection);
    void start_scrape();
    void on_scraped(const Scrape& scrape);
    void shed_connections();

    asio::io_context io_{1};
    asio::signal_set signals_{io_, SIGTERM, SIGINT};
    tcp::acceptor acceptor_{io_};
    asio::steady_timer accept_pause_{io_};
    std::vector<std::weak_ptr<Connection>> connections_;
    std::vector<std::shared_ptr<Connection>> waiting_;       // for a scrape to begin
    std::vector<std::shared_ptr<Connection>> being_served_;  // by the scrape in progress
    bool accept_fails_ = false;
    // Last, so that its thread ends first.
    Scraper scraper_{[this](Scrape scrape) {
        asio::post(io_, bind_front_handler(&Server::on_scraped, this, std::move(scrape)));
    }};
};

Server::Server(const tcp::endpoint& endpoint) {
    acceptor_.open(endpoint.protocol());
    acceptor_.set_option(tcp::acceptor::reuse_address{true});
    acceptor_.set_option(tcp::no_delay{true});  // which the accepted sockets inherit
    if (endpoint.address().is_v6()) {
        acceptor_.set_option(asio::ip::v6_only{false});
    }
    acceptor_.bind(endpoint);
    acceptor_.listen();
}

void Server::run() {
    const tcp::endpoint bound = acceptor_.local_endpoint();
    const std::string host = bound.address().to_string();
    report(fmt::format("serving http://{}:{}/metrics", bound.address().is_v6() ? "[" + host + "]" : host,
                       bound.port()));
    signals_.async_wait([this](error_code, int) { io_.stop(); });
    accept();
    io_.run();
}

void Server::accept() { acceptor_.async_accept(bind_front_handler(&Server::on_accept, this)); }

void Server::on_accept(error_code error, tcp::socket socket) {
    const bool failed_before = std::exchange(accept_fails_, error.failed());
    if (error) {  // out of descriptors, most likely
        if (!failed_before) {
            log_error(fmt::format("cannot accept a connection: {}", error.message()));
        }
        accept_pause_.expires_after(100ms);
        accept_pause_.async_wait([this](error_code) { accept(); });
        return;
    }
    const auto connection =
        std::make_shared<Connection>(std::move(socket), std::bind_front(&Server::want_scrape, this));
    connection->read();
    connections_.push_back(connection);
    shed_connections();
    accept();
}

void Server::want_scrape(std::shared_ptr<Connection> connection) {
    waiting_.push_back(std::move(connection));
    if (being_served_.empty()) {
        start_scrape();
    }
}

void Server::start_scrape() {
    being_served_ = std::exchange(waiting_, {});
    const auto wanted = [this](Coding coding) {
        return std::ranges::contains(being_served_, coding, &Connection::wanted_coding);
    };
    scraper_.request({.plain = wanted(Coding::identity), .gzipped = wanted(Coding::gzip)});
}

void Server::on_scraped(const Scrape& scrape) {
    for (const auto& asker : std::exchange(being_served_, {})) {
        if (scrape.failed) {
            asker->answer(http::status::internal_server_error, scrape.plain);
        } else {
            const Coding coding = asker->wanted_coding();
            asker->answer(http::status::ok, coding == Coding::gzip ? scrape.gzipped : scrape.plain, coding);
        }
    }
    shed_connections();
    if (!waiting_.empty()) {
        start_scrape();
    }
}

void Server::shed_connections() {
    std::vector<std::shared_ptr<Connection>> open;
    for (const auto& weak : connections_) {
        if (auto connection = weak.lock(); connection && connection->is_open()) {
            open.push_back(std::move(connection));
        }
    }
    std::ranges::sort(open, std::greater{}, &Connection::waiting_since);
    connections_.clear();
    std::set<const Body*> bodies;
    std::size_t unsent_bytes = 0;
    for (const auto& connection : open) {
        const Body* body = connection->unsent_body();
        if (body != nullptr && bodies.insert(body).second) {
            unsent_bytes += bytes_in(*body);
        }
        const bool holds_too_much =
            body != nullptr && bodies.size() > answers_always_sent && unsent_bytes > most_unsent_bytes;
        if (connections_.size() == most_connections || holds_too_much) {
            connection->close();
        } else {
            connections_.push_back(connection);
        }
    }
}

}  // namespace

void run(std::string_view address) {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);  // The reader of the log may end first.
    // Each scrape has new threads. With a heap for each, what one frees would be of no use to the next.
    ::mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet
    const tcp::endpoint endpoint = parse_endpoint(address);
    std::optional<Server> server;
    try {
        server.emplace(endpoint);
    } catch (const boost::system::system_error& error) {
        throw std::runtime_error{fmt::format("cannot listen on {}: {}; choose another address with --listen",
                                             address, error.code().message())};
    }
    server->run();
}

}  // namespace pdstat::serve
