from tests.support.facts import facts_in, stated

NOTICE = """# 云溪市住房和城乡建设局 云溪市财政局关于印发《云溪市加装电梯补助办法》的通知

云建规〔2024〕3号

各区人民政府，市有关单位：

为了改善居住条件，根据《中华人民共和国无障碍环境建设法》和《云溪市物业管理条例》，制定本办法。

## 一、申请

申请人应当在竣工后30日内提交材料。骗取补助的，处一万元以下罚款。

## 二、附则

本办法由市住房和城乡建设局负责解释。本办法自印发之日起施行，有效期5年。《云溪市电梯补助暂行规定》同时废止。

联系电话：0123-4567890

附件：补助申请表

云溪市住房和城乡建设局

二〇二四年三月八日
"""


def test_a_notice():
    facts = facts_in(NOTICE)
    wanted = {
        "issuer": ["云溪市住房和城乡建设局", "云溪市财政局"],
        "document_number": ["云建规〔2024〕3号"],
        "recipient": ["各区人民政府，市有关单位"],
        "purpose": ["为了改善居住条件"],
        "legal_basis": ["中华人民共和国无障碍环境建设法", "云溪市物业管理条例"],
        "deadline": ["30 days"],
        "interpreter": ["市住房和城乡建设局"],
        "issue_date": ["2024-03-08"],
        "expiry_date": ["5 years"],
        "repeals": ["云溪市电梯补助暂行规定"],
        "contact": ["0123-4567890"],
        "attachment": ["补助申请表"],
    }
    assert {relation: stated(facts, relation) for relation in wanted} == wanted
    assert stated(facts, "effective_date", "object", "value") == [("印发之日", "2024-03-08")]
    assert stated(facts, "penalty", "object") == ["骗取补助的，处一万元以下罚款。"]


def test_a_regulation_is_dated_by_its_publication_not_its_adoption_or_amendment():
    facts = facts_in(
        "# 灯塔保护条例\n\n（2001年4月2日国务院第9次常务会议通过 2001年5月6日中华人民共和国国务院令第12号公布 "
        "根据2010年1月8日《国务院关于修改部分条例的决定》修订）\n\n## 第九条\n\n"
        "本条例自2001年7月1日起施行。1990年1月1日起施行的《灯塔管理规定》同时废止。",
        "official",
    )
    wanted = {
        "document_name": ["灯塔保护条例"],
        "issuer": ["国务院"],
        "document_number": ["国务院令第12号"],
        "issue_date": ["2001-05-06"],
        "effective_date": ["2001-07-01"],
        "repeals": ["灯塔管理规定"],
        "legal_basis": [],
    }
    assert {relation: stated(facts, relation) for relation in wanted} == wanted


def test_an_order_whose_number_stands_on_its_own_line():
    facts = facts_in(
        "交通运输部令\n\n2020年第7号\n\n《渡口管理办法》已于2020年2月3日经第2次部务会议通过，现予公布。\n\n"
        "部长 林远\n\n2020年2月10日\n\n渡口管理办法",
        "official",
    )
    assert stated(facts, "document_number", "object", "value") == [("2020年第7号", "交通运输部令2020年第7号")]
    assert stated(facts, "issuer") == ["交通运输部"]
    assert stated(facts, "issue_date") == ["2020-02-10"]
    assert stated(facts, "document_name") == ["渡口管理办法"]


def test_an_english_instrument():
    facts = facts_in(
        "# The Ferry Safety Regulations 2019\n\nThese Regulations are made under the Harbour Act 1998.\n\n"
        "## 1 Commencement\n\nThese Regulations come into force on 1st April 2019. "
        "The Ferry Rules 1980 are revoked.",
        "official",
    )
    assert stated(facts, "legal_basis") == ["Harbour Act 1998"]
    assert stated(facts, "effective_date") == ["2019-04-01"]
    assert stated(facts, "repeals") == ["Ferry Rules 1980"]


def test_a_short_english_regulation_gets_the_schema_by_itself():
    facts = facts_in("# Mooring Regulations\n\nThese Regulations come into force on 1 March 2024.")
    assert stated(facts, "effective_date") == ["2024-03-01"]


def test_a_court_issues_what_its_committee_passed_and_laws_may_be_cited_without_brackets():
    facts = facts_in(
        "# 最高人民法院关于审理灯塔案件的解释\n\n2011年2月3日 最高人民法院审判委员会第12次会议通过\n\n"
        "2011年5月1日 施行\n\n为正确审理灯塔案件，根据航道法、港口法有关规定，作出如下解释：",
        "official",
    )
    assert stated(facts, "issuer") == ["最高人民法院"]
    assert stated(facts, "effective_date") == ["2011-05-01"]
    assert stated(facts, "legal_basis") == ["航道法", "港口法"]
