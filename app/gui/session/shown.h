#pragma once

#include "app/gui/session/document.h"
#include "core/questions/reports.h"

namespace threadlat::gui {

/// What the views draw: one document, or several to set against the first. What they say together is worked out once,
/// and copies share it.
class Shown {
public:
    using Documents = std::vector<std::shared_ptr<const Document>>;

    Shown() = default;
    Shown(std::initializer_list<std::shared_ptr<const Document>> documents) : documents_(documents) {}
    explicit Shown(Documents documents) : documents_(std::move(documents)) {}

    [[nodiscard]] auto begin() const { return documents_.begin(); }
    [[nodiscard]] auto end() const { return documents_.end(); }
    [[nodiscard]] std::size_t size() const { return documents_.size(); }
    [[nodiscard]] bool empty() const { return documents_.empty(); }
    [[nodiscard]] const auto& front() const { return documents_.front(); }
    [[nodiscard]] const auto& back() const { return documents_.back(); }
    const auto& operator[](std::size_t place) const { return documents_.at(place); }
    bool operator==(const Shown& other) const { return documents_ == other.documents_; }

    [[nodiscard]] bool is_live() const { return std::ranges::any_of(documents_, &Document::is_live); }
    [[nodiscard]] Sources sources() const;

    /// A document's name, after its CPU if the others have another.
    [[nodiscard]] QString name_at(std::size_t place) const;

    /// What one document says, how two differ, or how more stand side by side. None may be live.
    [[nodiscard]] const Report& report() const;

    /// The second against the first, as `compare` would have it. Neither may be live.
    [[nodiscard]] const Comparison& comparison() const;

    /// The value of `returns_mark`, which names the first two runs by their starts.
    [[nodiscard]] std::string mark_of_first_two() const;

private:
    struct Conclusions {
        std::optional<Report> report;
        std::optional<Comparison> comparison;
    };

    [[nodiscard]] Report make_report() const;

    Documents documents_;
    std::shared_ptr<Conclusions> conclusions_ = std::make_shared<Conclusions>();
};

/// Among a run's options, it says that the run measured the first state of a before and after again.
inline constexpr std::string_view returns_mark = "returns";

/// The report, as Markdown. Throws std::runtime_error while a run is measuring.
QString card_as_text(const Shown& shown);

} // namespace threadlat::gui
